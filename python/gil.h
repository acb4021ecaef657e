// Lets other Python threads run during a compilation or a call.
#pragma once

#include <Python.h>
#include <unistd.h>

namespace weft::python {

/// Before 3.14, Python unwinds a thread that asks for the GIL while the interpreter exits, and destructors would then
/// use its objects. So such a thread waits here for the end of the process, as it does in later versions.
template <typename Work> void withoutGil(Work work) {
    PyThreadState *thread = PyEval_SaveThread();
    work();
    try {
        PyEval_RestoreThread(thread);
    } catch (...) {
        while (true)
            pause();
    }
}

} // namespace weft::python
