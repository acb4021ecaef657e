; The loop that probes a large frame overwrites %r11, so the prologue may not move to where that register is in use.
; RUN: %weft-opt %s --passes=verify --emit-asm | FileCheck %s

declare void @use(ptr, i64)

; CHECK-LABEL: in_use:
; CHECK:       movq %rsp, %r11
; CHECK:       # define %r11
define void @in_use(i1 %needed) "probe-stack"="inline-asm" {
  %frame = alloca [100000 x i8]
  %value = call i64 asm sideeffect "# define $0", "={r11},~{rax},~{rcx},~{rdx},~{rsi},~{r8},~{r9},~{r10}"()
  call void asm sideeffect "", "~{rax},~{rcx},~{rdx},~{rsi},~{r8},~{r9},~{r10}"()
  br i1 %needed, label %work, label %done
work:
  call void @use(ptr %frame, i64 %value)
  br label %done
done:
  ret void
}

; CHECK-LABEL: free:
; CHECK:       testb $1, %dil
; CHECK:       movq %rsp, %r11
define void @free(i1 %needed) "probe-stack"="inline-asm" {
  %frame = alloca [100000 x i8]
  br i1 %needed, label %work, label %done
work:
  call void @use(ptr %frame, i64 0)
  br label %done
done:
  ret void
}

; The loop reads each page, and writes none.
; CHECK-LABEL: reads:
; CHECK:       movq %rsp, %r11
; CHECK-NOT:   movq $0
; CHECK:       cmpq $0, (%rsp)
; CHECK-NEXT:  cmpq %r11, %rsp
define void @reads() "probe-stack"="inline-asm" {
  %frame = alloca [100000 x i8]
  call void @use(ptr %frame, i64 0)
  ret void
}
