@import dev.postern.archive.console.view.Format
@import dev.postern.archive.console.view.SetupView
@param SetupView view
@if(view.recipes().isEmpty())
  @template.firstRun(view.namespace())
@endif
@if(view.notReady() > 0)
  <p class="notice bad">${Format.count(view.notReady(), "object")} ${view.notReady() == 1 ? "is" : "are"} not ready.</p>
@endif
@template.setup.kind("Recipes", view.recipes())
@template.setup.kind("Stations", view.stations())
@template.setup.kind("Spawners", view.spawners())
