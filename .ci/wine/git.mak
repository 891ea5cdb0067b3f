# A Windows build of Git, made on Linux, with only what local repositories need.
CC = x86_64-w64-mingw32-gcc
AR = x86_64-w64-mingw32-ar
RC = x86_64-w64-mingw32-windres -O coff
NO_CURL = yes
NO_EXPAT = yes
NO_GETTEXT = yes
NO_ICONV = yes
NO_OPENSSL = yes
USE_GETTEXT_SCHEME =
USE_LIBPCRE =
USE_NED_ALLOCATOR =

# Its library would make each process load many others, which is slow under Wine.
COMPAT_CFLAGS += -fno-stack-protector

# Most of the time would go into reading Windows' headers, so they are precompiled.
CFLAGS = -O0 -w -include git-compat-util.h
compat/%.o: CFLAGS = -O0 -w

git-compat-util.h.gch:
	$(CC) $(filter-out -include git-compat-util.h,$(ALL_CFLAGS)) -o $@ git-compat-util.h
