// Users' macros whose names strew has too: Qt's, <complex.h>'s and <windows.h>'s. Each header that
// users include begins with this file, and ends with restore_macros.inl.

#pragma push_macro("I")
#pragma push_macro("max")
#pragma push_macro("min")
#pragma push_macro("slots")
#undef I
#undef max
#undef min
#undef slots
