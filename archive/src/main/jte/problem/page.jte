@import dev.postern.archive.console.view.Address
@import dev.postern.archive.console.view.Format
@import dev.postern.archive.console.view.Page
@import dev.postern.archive.console.view.ProblemView
@param Page page
@param ProblemView view
@template.layout(page = page, content = @`
  <section class="empty">
    <h1>${page.notice().isEmpty() ? view.title() : "One moment"}</h1>
    @if(!view.message().isEmpty())
      <p>${Format.sentence(view.message())}</p>
    @endif
    @if(view.signInWith() != null)
      <p>You will see the runs of the repositories that you can write to.</p>
      <p><a class="button primary" href="${Address.of("auth", "sign-in").with("next", page.address().path().startsWith("/auth") ? null : page.address().href()).href()}">Sign in with ${view.signInWith()}</a></p>
    @endif
    @if(view.explainsPlugin())
      <p class="muted">With access to the cluster, this command opens the console with your own rights:</p>
      <pre>kubectl agent -n NAMESPACE console</pre>
    @else
      <p><a href="/runs">Go to the runs</a></p>
    @endif
  </section>
`)
