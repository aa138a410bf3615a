@import dev.postern.archive.console.view.RunPageView
@param RunPageView view
@template.checkResults(view.run())
