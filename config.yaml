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

# The memory budget for all that a command does, such as 512MiB or 4GiB.
# 0 chooses one from the machine's memory or the container's limit.
memory: 0

# How the rules are run: avx512, avx2, neon, portable or prover. One that cannot
# run is an error. auto takes the fastest that works for the machine and the game.
backend: auto

# The seconds that commands outside a match may spend compiling a game. After that
# they use the prover, or fail if a back end was named. In a match the clock decides.
compile-limit: 60

# A folder of nets that "throng train" has made. A game that is found there starts
# from its net, and serve adds what it learns. If it is empty, nothing is kept.
knowledge: ""

# The size of that folder at which the games unused for longest are dropped.
knowledge-limit: 256MiB

# --- Serving a game manager ---

# The address to listen on. The protocol has no authentication, so the default is
# loopback. 0.0.0.0 is every address of this machine.
host: 127.0.0.1

# The port to listen on. 0 takes a free one.
port: 9147

# The networks and addresses that may connect, such as [192.0.2.0/24, 127.0.0.1].
# If the list is empty, anyone may.
allow: []

# Matches to play at once. They share the threads and the memory.
max-matches: 1

# Seconds of each clock that are kept for the network. 0 keeps 0.15 s and a
# twentieth of the clock, up to 2 s. A late reply widens either.
margin: 0

# Whether to think on the other players' time.
ponder: true

# Whether to play for the lead where two rivals' goals have no fixed sum. Set it
# to false for a tournament that adds up goals, whoever wins each match.
lead: true

# A folder to save every match in. If it is empty, none is saved.
records: ""

# --- Local matches and tournaments ---

# Seconds to prepare before the first move.
start-clock: 2

# Seconds for each move.
play-clock: 1

# Seconds past a clock in which the referee still accepts a reply.
grace: 0.5

# Matches that a tournament plays at once. They share the threads and the memory.
parallel: 1

# --- The web page ---

# Whether serve also serves a page on which its matches can be watched.
web: false

# The address of the page, for web and for serve. 0.0.0.0 is all of this machine's.
web-host: 127.0.0.1

# The port of the page. 0 takes a free one.
web-port: 9148

# A token that every visitor needs. If it is empty, none is needed on loopback,
# and beyond it a new one is made at each start.
web-token: ""

# --- Tournaments on several machines ---

# The NATS broker that a worker joins, such as nats://10.0.0.1:4222. With this
# set, a tournament too uses that broker, and plays no match itself.
cluster: ""

# Beyond loopback the cluster needs a token or a credentials file. If you put
# the token here, quote it, and let nobody else read this file.
cluster-token: ""

# A file with NATS user credentials, or with a user's NKey seed.
cluster-credentials: ""

# This end's TLS certificate: the embedded broker's, or else the client's.
cluster-tls-cert: ""

# That certificate's key.
cluster-tls-key: ""

# The authority that must have signed the other end's certificate.
cluster-tls-ca: ""

# The remote players that a worker may be told to play, such as
# [http://127.0.0.1:9147]. Built-in players are always allowed.
allow-players: []

# --- The arena ---

# The address on which "throng arena" listens. Beyond loopback it needs an invitation code.
arena-host: 127.0.0.1

# The arena's port. 0 takes a free one.
arena-port: 9149

# The code that a new name needs to join an arena, and that "throng join" gives.
invite: ""
