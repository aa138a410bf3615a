@import dev.postern.archive.console.view.RunView
@param RunView view
@if(!view.summary().isBlank())
  <section>
    <h2>The agent's summary <small>in its own words, which are not evidence</small></h2>
    <p class="card prose">${view.summary()}</p>
  </section>
@endif
