; RUN: %weft-opt --passes=zero-undefined %s | FileCheck %s

; CHECK: %float = phi <4 x float> [ zeroinitializer, %entry ], [ %x, %then ]
; CHECK: %int = phi <4 x i32> [ undef, %entry ], [ %n, %then ]
define void @f(i1 %c, <4 x float> %x, <4 x i32> %n) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %float = phi <4 x float> [ undef, %entry ], [ %x, %then ]
  %int = phi <4 x i32> [ undef, %entry ], [ %n, %then ]
  ret void
}
