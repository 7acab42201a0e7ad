- id: refcheck
  name: refcheck
  description: Checks that the cited references are real. Takes at most 30 s, and being offline does not block a commit.
  entry: refcheck hook
  language: python
  files: (?i)\.(bib|tex)$
  require_serial: true # one process, so that the services' rate limits hold
  verbose: true # a commit that passes still shows what is unverified or unchecked
- id: refcheck-offline
  name: refcheck (offline)
  description: The same check from refcheck.lock alone, for machines without a network.
  entry: refcheck hook --offline
  language: python
  files: (?i)(\.(bib|tex)|(^|/)refcheck\.lock)$
  require_serial: true
