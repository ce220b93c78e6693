version: 1
log-level: warn
log-format: json
name: Ada's player
threads: 3
memory: 1.5GiB
backend: portable
