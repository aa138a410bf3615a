@import dev.postern.archive.console.access.ForgeSignIn
@import dev.postern.archive.console.access.Viewer
@import dev.postern.archive.console.view.Format
@import dev.postern.archive.console.view.Page
@import gg.jte.Content
@param Page page
@param Content content
<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <meta name="color-scheme" content="light dark">
  <meta name="htmx-config" content='{"allowEval":false,"allowScriptTags":false,"includeIndicatorStyles":false,"historyEnabled":false,"timeout":20000}'>
  <title>${page.title()} · Postern</title>
  <link rel="icon" href="/assets/icon.svg">
  <link rel="stylesheet" href="/assets/console.css">
  <script src="/assets/htmx.js" defer></script>
  <script src="/assets/console.js" defer></script>
</head>
<body>
  <a class="skip" href="#main">Skip to the content</a>
  <header class="top">
    <a class="brand" href="/runs"><img src="/assets/icon.svg" alt="" width="22" height="22">Postern</a>
    @if(page.viewer() != null)
      <nav aria-label="Main">
        <a href="/runs" aria-current="${page.currentIf("/runs")}">Runs</a>
        <a href="/campaigns" aria-current="${page.currentIf("/campaigns")}">Campaigns</a>
        <a href="/spending" aria-current="${page.currentIf("/spending")}">Spending</a>
        @if(page.viewer() instanceof Viewer.Namespace)
          <a href="/setup" aria-current="${page.currentIf("/setup")}">Set-up</a>
        @endif
      </nav>
    @endif
    @if(page.viewer() instanceof Viewer.Namespace namespace)
      <p class="viewer">Namespace <b>${namespace.name()}</b></p>
    @elseif(page.viewer() instanceof Viewer.OfForge person)
      <form class="viewer" method="post" action="${ForgeSignIn.SIGN_OUT}"><b>${Format.text(person.login())}</b> <button class="quiet">Sign out</button></form>
    @endif
  </header>
  <main id="main">
    <p id="offline" class="notice attention" role="status" hidden>The archive is not answering. This page will catch up when it is back.</p>
    @if(!page.notice().isEmpty())
      <p class="notice ok" role="status">${page.notice()}</p>
    @endif
    @if(!page.error().isEmpty())
      <p class="notice bad" role="alert">${page.error()}</p>
    @endif
    ${content}
    @template.poller(page.live())
  </main>
</body>
</html>
