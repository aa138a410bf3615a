@import dev.postern.archive.console.view.Page
@import dev.postern.archive.console.view.SetupView
@param Page page
@param SetupView view
@template.layout(page = page, content = @`
  <div class="heading"><h1>Set-up</h1><p class="muted">To change anything here, edit its manifest and apply it.</p></div>
  @template.region(page, "objects")
`)
