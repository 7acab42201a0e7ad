- id: refcheck
  name: refcheck
  description: Checks that the cited references are real. Takes at most 30 s, and being offline does not block a commit.
  entry: refcheck hook --changed
  language: python
  types: [] # links and submodules too; the hook itself knows which files a document reads
  always_run: true # to take up what an earlier commit left unchecked
  require_serial: true # one process, so that the services' rate limits hold
  verbose: true # a commit that passes still shows what is new or unchecked
- id: refcheck-offline
  name: refcheck (offline)
  description: The same check from refcheck.lock alone, for machines without a network.
  entry: refcheck hook --changed --offline
  language: python
  types: []
  require_serial: true
