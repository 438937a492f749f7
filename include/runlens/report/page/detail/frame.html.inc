R"html(
<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <meta http-equiv="Content-Security-Policy"
          content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:">
    <link rel="icon" href="data:,">
    <title>runlens</title>
    <style>{{style}}</style>
  </head>
  <body>
    <noscript>This report is drawn by JavaScript. Its figures are in the page's source, as JSON.</noscript>
    <header></header>
    <nav aria-label="Sections"></nav>
    <main></main>
    <div id="tip" role="tooltip" hidden></div>
    <script id="data" type="application/json">{{data}}</script>
    <script>"use strict";{{script}}</script>
  </body>
</html>
)html"
