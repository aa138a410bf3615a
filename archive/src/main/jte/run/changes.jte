@import dev.postern.archive.console.view.RunPageView
@import dev.postern.archive.console.view.RunView
@param RunPageView view
!{RunView page = view.run();}
@template.agentSummary(page)
@if(page.diff() != null)
  <section>
    <h2>Changes</h2>
    @template.diff(page.diff())
  </section>
@elseif(page.hasKeptWork())
  <section>
    <h2>Changes</h2>
    <p class="card prose">The run has kept work, but the archive did not get its diff. To read it, run <code>kubectl agent -n ${page.run().namespace()} diff ${page.run().name()}</code>.</p>
  </section>
@endif
