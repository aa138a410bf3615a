@import dev.postern.archive.console.view.CampaignView
@import dev.postern.archive.console.view.Page
@param Page page
@param CampaignView view
@template.layout(page = page, content = @`
  <section class="empty">
    <h1>There is no further change to review</h1>
    <p><a class="button primary" href="${view.home().href()}">Back to ${view.name()}</a></p>
  </section>
`)
