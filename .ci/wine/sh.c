// Does the two jobs for which Git needs a shell, because the one in MSYS2 hangs under Wine 8 when
// it forks. It is installed both as sh.exe and as git-submodule.exe.
#include <stdio.h>
#include <wchar.h>
#include <windows.h>

#define LONGEST_LINE 32768

static wchar_t line[LONGEST_LINE];

static int fail(const char *reason) {
    fprintf(stderr, "the stand-in for sh %s: %ls\n", reason, GetCommandLineW());
    return 127;
}

static int run_line(void) {
    STARTUPINFOW startup = {
        .cb = sizeof startup,
        .dwFlags = STARTF_USESTDHANDLES,
        .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
        .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
        .hStdError = GetStdHandle(STD_ERROR_HANDLE),
    };
    PROCESS_INFORMATION child;
    if (!CreateProcessW(NULL, line, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child)) {
        return fail("cannot start git");
    }
    DWORD code;
    WaitForSingleObject(child.hProcess, INFINITE);
    GetExitCodeProcess(child.hProcess, &code);
    return code;
}

static void unquote(const wchar_t *word, wchar_t *text) {
    for (BOOL is_quoted = FALSE; *word; word++) {
        if (*word == L'\'') {
            is_quoted = !is_quoted;
        } else if (is_quoted) {
            *text++ = *word;
        } else {
            // Git doubles each backslash on the way to a shell that it takes for that of MSYS2.
            word += wcsspn(word, L"\\");
            *text++ = *word;
        }
    }
    *text = L'\0';
}

// For a file:// URL, Git runs a command such as: git-upload-pack '/C:/repository'
static int serve_repository(const wchar_t *command) {
    wchar_t service[32], path[LONGEST_LINE];
    int start = 0;
    if (swscanf(command, L"git-%31l[a-z-] %n", service, &start) != 1 || command[start] != L'\'') {
        return fail("does not know this command");
    }
    unquote(command + start, path);
    // MSYS2 drops the slash before a drive when it starts a native program.
    BOOL has_drive = path[0] == L'/' && wcschr(path, L':') == path + 2;
    swprintf(line, LONGEST_LINE, L"git %ls \"%ls\"", service, has_drive ? path + 1 : path);
    return run_line();
}

// At the top of a repository, Git's script only passes its arguments on to a built-in command.
static int run_submodule_helper(void) {
    const wchar_t *own = GetCommandLineW();
    const wchar_t *arguments = own[0] == L'"' ? wcschr(own + 1, L'"') + 1 : wcschr(own, L' ');
    SetEnvironmentVariableW(L"GIT_PROTOCOL_FROM_USER", L"0");
    swprintf(line, LONGEST_LINE, L"git submodule--helper %ls", arguments);
    return run_line();
}

int wmain(int count, wchar_t **words) {
    if (count >= 2 && wcsstr(words[0], L"git-submodule")) {
        return run_submodule_helper();
    }
    if (count >= 3 && wcscmp(words[1], L"-c") == 0) {
        return serve_repository(words[2]);
    }
    return fail("runs no scripts");
}
