# Throng's settings, each at its default. Throng needs no config file: copy this
# one and keep the lines you change. A flag overrides a variable such as
# THRONG_LOG_LEVEL, which overrides this file. See docs/settings.md.

# The format of this file.
version: 1

# --- Logging ---

# The least level that is logged: debug, info, warn or error.
log-level: info

# The form of the log on standard error: text or json.
log-format: text

# --- The player ---

# The name that the player gives to game managers.
name: throng

# Threads that search. 0 is one for each core.
threads: 0

# The memory budget for searching and solving, such as 512MiB or 4GiB.
# 0 chooses one from the machine's memory or the container's limit.
memory: 0

# How the rules are run: avx512, avx2, neon, portable or prover. One that cannot
# run is an error. auto takes the fastest that works for the machine and the game.
backend: auto

# The seconds that commands outside a match may spend compiling a game. After that
# they use the prover, or fail if a back end was named. In a match the clock decides.
compile-limit: 60

# --- Serving a game manager ---

# --- Local matches and tournaments ---

# --- The web page ---

# --- Tournaments on several machines ---
