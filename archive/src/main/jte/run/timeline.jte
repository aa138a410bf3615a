@import dev.postern.archive.console.view.RunPageView
@import dev.postern.archive.console.view.Timeline
@param RunPageView view
<section>
  <h2>Timeline</h2>
  <ol class="card timeline">
    @for(Timeline.Step step : view.run().timeline().steps())
      <li>
        <span class="mark ${step.tone().css()}">${step.title()}<span class="unseen">: ${step.state()}</span></span>
        <span class="muted">@template.duration(step.start().toString(), java.util.Objects.toString(step.end(), null))</span>
      </li>
    @endfor
  </ol>
</section>
