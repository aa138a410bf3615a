@import dev.postern.archive.console.view.Page
@import dev.postern.archive.console.view.RunPageView
@param Page page
@param RunPageView view
@template.layout(page = page, content = @`
  @template.region(page, "outcome")
  <div class="columns">
    <div class="timeline-column">@template.region(page, "timeline")</div>
    <div class="main-column">
      @if(view.run().spec().redeliver() == null)
        <section>
          <h2>Transcript</h2>
          <div class="card log" role="region" aria-label="Transcript" tabindex="0">@template.log(log = view.transcript())</div>
        </section>
      @endif
      @template.region(page, "changes")
      @template.region(page, "checks")
      @template.region(page, "logs")
    </div>
    <div class="details-column">@template.region(page, "details")</div>
  </div>
`)
