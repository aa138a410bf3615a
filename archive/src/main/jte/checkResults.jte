@import dev.postern.archive.console.view.Format
@import dev.postern.archive.console.view.RunView
@import dev.postern.archive.console.view.Timeline
@param RunView view
@if(!view.timeline().checks().isEmpty())
  <section>
    <h2>Checks</h2>
    <div class="card">
      @for(var check : view.timeline().checks())
        <details class="row" open="${!check.result().passed() && check.round() == view.timeline().checks().getFirst().round()}">
          <summary>
            <span class="mark ${check.result().passed() ? "ok" : "bad"}">${Timeline.titleOf(check)} ${check.result().passed() ? "passed" : Format.text(check.reason())}</span>
            <span class="muted">${check.round() == 0 ? "Before the agent" : "Round " + check.round()} · ${Format.duration(java.time.Duration.ofSeconds(check.result().seconds()))}</span>
          </summary>
          <div class="log" role="region" aria-label="Output of ${Timeline.titleOf(check)} in round ${check.round()}" tabindex="0">
            @if(check.output() == null)
              <p class="more" hx-get="${view.outputOf(check).href()}" hx-trigger="toggle from:closest details once" hx-swap="outerHTML">Loading…</p>
            @else
              <pre class="output">${Format.text(check.output())}</pre>
              <p class="more"><button hx-get="${view.outputOf(check).href()}" hx-target="closest .log">Show the whole output</button></p>
            @endif
          </div>
        </details>
      @endfor
    </div>
  </section>
@endif
