- id: reach
  name: reach
  description: Check that changed Tiled levels can still be finished.
  entry: reach check --changed
  language: python
  files: (?i)(\.(tmx|tmj|tsx|tsj|tx|tj|json|xml|tiled-project|world|png|gif|bmp|jpe?g|webp)|(^|/)reach[^/]*\.toml)$
  require_serial: true
