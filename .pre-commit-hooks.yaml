- id: recall-check
  name: recall check
  description: Checks the memory files of a commit. Memory outside the repository is never looked at.
  # No `--` here: it would turn a user's `args` into paths. `recall check` knows a file such as `-notes.md` without it.
  entry: recall check
  language: python
  files: '(?i)\.md$|(^|/)memory/\.recall/(metadata\.json|config\.toml)$'
  require_serial: true
