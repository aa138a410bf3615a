@import dev.postern.archive.console.view.CampaignView
@import dev.postern.archive.console.view.Page
@param Page page
@param CampaignView view
@template.layout(page = page, content = @`
  <p class="trail"><a href="/campaigns">Campaigns</a> / ${view.name()}</p>
  @template.region(page, "progress")
  @template.region(page, "failures")
  @template.region(page, "repos")
`)
