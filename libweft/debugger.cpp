// LLVM 22's own plug-in for this never takes an object off the list. It would leak an entry for each, and leave a
// debugger that attaches later to read freed memory.
#include "libweft/debugger.h"

#include <mutex>

// LLVM defines the list of objects, and the empty function on which a debugger has a breakpoint.
extern "C" {
extern jit_descriptor __jit_debug_descriptor;
void __jit_debug_register_code();
}

namespace weft::library {
namespace {

std::mutex listMutex;

void tellDebugger(jit_actions_t action, jit_code_entry &entry) {
    __jit_debug_descriptor.action_flag = action;
    __jit_debug_descriptor.relevant_entry = &entry;
    __jit_debug_register_code();
    __jit_debug_descriptor.action_flag = JIT_NOACTION;
    __jit_debug_descriptor.relevant_entry = nullptr;
}

} // namespace

DebuggedObject::DebuggedObject(const Object &object, const Symbols &sections)
    : image(llvm::WritableMemoryBuffer::getNewUninitMemBuffer(object.getData().size())) {
    llvm::copy(object.getData(), image->getBufferStart());
    const llvm::object::ELF64LEFile &file = object.getELFFile();
    auto *copied = reinterpret_cast<Object::Elf_Shdr *>(image->getBufferStart() + file.getHeader().e_shoff);
    for (auto [index, section] : llvm::enumerate(llvm::cantFail(file.sections())))
        if (section.sh_flags & llvm::ELF::SHF_ALLOC)
            copied[index].sh_addr =
                reinterpret_cast<std::uintptr_t>(sections.lookup(llvm::cantFail(file.getSectionName(section))));

    const std::scoped_lock lock(listMutex);
    entry = {.next_entry = __jit_debug_descriptor.first_entry,
             .symfile_addr = image->getBufferStart(),
             .symfile_size = image->getBufferSize()};
    if (entry.next_entry)
        entry.next_entry->prev_entry = &entry;
    __jit_debug_descriptor.first_entry = &entry;
    tellDebugger(JIT_REGISTER_FN, entry);
}

DebuggedObject::~DebuggedObject() {
    const std::scoped_lock lock(listMutex);
    (entry.prev_entry ? entry.prev_entry->next_entry : __jit_debug_descriptor.first_entry) = entry.next_entry;
    if (entry.next_entry)
        entry.next_entry->prev_entry = entry.prev_entry;
    tellDebugger(JIT_UNREGISTER_FN, entry);
}

} // namespace weft::library
