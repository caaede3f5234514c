/* Rust's library calls ProcessPrng in bcryptprimitives.dll, which Wine 8.0, as in Debian 12, lacks. */
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T length) { return RtlGenRandom(data, (ULONG)length); }
