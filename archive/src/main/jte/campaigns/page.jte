@import dev.postern.archive.console.view.Page
@param Page page
@template.layout(page = page, content = @`
  <div class="heading"><h1>Campaigns</h1></div>
  @template.region(page, "list")
`)
