// `bool`, `true` and `false` are part of the language. This is for headers that are shared with C.
#pragma once

#define _Bool bool
#define __bool_true_false_are_defined 1
