// Fills two gaps in Wine 8. Rust and Go programs load this library when they start.
#include <windows.h>
#include <ntsecapi.h>

// They take their random bytes from here.
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T length) {
    return RtlGenRandom(bytes, length);
}

#define FILE_DISPOSITION_INFORMATION_EX 64
#define STATUS_INVALID_INFO_CLASS ((LONG)0xC0000003)

static LONG (WINAPI *wine_set_information)(HANDLE, void *, void *, ULONG, int);

// Go's RemoveAll first tries the newer way to delete a file. It falls back to the older one if it
// gets this answer, which older Windows gives, but not after Wine's "not implemented".
static LONG WINAPI set_information(HANDLE file, void *status, void *data, ULONG size, int kind) {
    if (kind == FILE_DISPOSITION_INFORMATION_EX) {
        return STATUS_INVALID_INFO_CLASS;
    }
    return wine_set_information(file, status, data, size, kind);
}

// Go looks the function up only when it needs it, so replacing ntdll's export is enough. An export
// is a 32-bit offset, so this library must be linked to lie a little above ntdll.
static void replace_export(void) {
    BYTE *ntdll = (BYTE *)GetModuleHandleW(L"ntdll.dll");
    IMAGE_NT_HEADERS *headers = (void *)(ntdll + ((IMAGE_DOS_HEADER *)ntdll)->e_lfanew);
    IMAGE_DATA_DIRECTORY *tables = headers->OptionalHeader.DataDirectory;
    DWORD table = tables[IMAGE_DIRECTORY_ENTRY_EXPORT].VirtualAddress;
    IMAGE_EXPORT_DIRECTORY *exports = (void *)(ntdll + table);
    DWORD *offsets = (DWORD *)(ntdll + exports->AddressOfFunctions);
    wine_set_information = (void *)GetProcAddress((HMODULE)ntdll, "NtSetInformationFile");
    for (DWORD index = 0; index < exports->NumberOfFunctions; index++) {
        if (ntdll + offsets[index] == (BYTE *)wine_set_information) {
            DWORD access;
            VirtualProtect(&offsets[index], sizeof(DWORD), PAGE_READWRITE, &access);
            offsets[index] = (BYTE *)set_information - ntdll;
            VirtualProtect(&offsets[index], sizeof(DWORD), access, &access);
        }
    }
}

BOOL WINAPI DllMain(HINSTANCE library, DWORD reason, void *reserved) {
    if (reason == DLL_PROCESS_ATTACH) {
        replace_export();
    }
    return TRUE;
}
