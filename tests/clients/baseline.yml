# Conformance checks that are expected to fail.
server:
  # Each calls a `test_*` tool that only the suite's own fixture has.
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
  - server-stateless:sep-2575-http-server-no-independent-requests-on-stream
  - server-stateless:sep-2575-server-no-log-without-loglevel
  # It calls `prompts/list` even on a server that declares no prompts.
  - caching:sep-2549-prompts-list-caching-hints
