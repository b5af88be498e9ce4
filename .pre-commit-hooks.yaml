- id: recall-check
  name: recall check
  description: Checks the memory files of a commit. Memory outside the repository is never looked at.
  entry: recall check
  language: python
  files: '(?i)\.md$|(^|/)memory/\.recall/(metadata\.json|config\.toml)$'
  require_serial: true
