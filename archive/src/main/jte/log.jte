@import dev.postern.agents.TranscriptEntry
@import dev.postern.archive.console.view.Format
@import dev.postern.archive.console.view.LogView
@param LogView log
@param boolean follows = false
@if(log.skipped() > 0)
  <p class="more">
    <span>${Format.bytes(log.skipped())} before this are not shown.</span>
    <button hx-get="${log.source().href()}" hx-target="closest .log">Start at the beginning</button>
  </p>
@endif
@for(LogView.Item item : log.items())
  @if(item.kind() == TranscriptEntry.Kind.MESSAGE)
    <p class="message">${item.text()}</p>
  @elseif(item.kind() == TranscriptEntry.Kind.NOTE)
    <p class="message muted">${item.text()}</p>
  @elseif(item.kind() == TranscriptEntry.Kind.OUTPUT)
    <pre class="output">${item.text()}</pre>
  @elseif(item.kind() == TranscriptEntry.Kind.TOOL_CALL || item.kind() == TranscriptEntry.Kind.TOOL_RESULT)
    <details class="tool">
      <summary><b>${item.kind() == TranscriptEntry.Kind.TOOL_CALL ? item.title() : "Result"}</b> <code>${item.preview()}</code></summary>
      <pre>${item.text()}</pre>
      @if(item.result() != null)
        <pre class="result">${item.result().isBlank() ? "The tool returned no text." : item.result()}</pre>
      @endif
    </details>
  @else
    <p class="step ${item.kind() == TranscriptEntry.Kind.CHECK_FAILED ? "bad" : item.kind() == TranscriptEntry.Kind.CHECK_PASSED ? "ok" : ""}">${Format.sentence(item.title())}</p>
  @endif
@endfor
@if(log.window().remaining() > 0 && !follows)
  <p class="more" hx-target="this" hx-swap="outerHTML">
    <button hx-get="${log.next().href()}">Show more</button>
    <button hx-get="${log.next().with("end", true).href()}">Skip to the end</button>
    <span>${Format.bytes(log.window().remaining())} left</span>
  </p>
@elseif(log.window().remaining() > 0 || log.isGrowing())
  <p class="more following" hx-get="${log.next().with("follow", true).href()}" hx-trigger="${log.window().remaining() > 0 ? "load, " : ""}every 1s" hx-swap="outerHTML"><span class="badge busy">Following</span></p>
@elseif(log.window().lines().isEmpty() && !follows)
  <p class="more">There is no output.</p>
@endif
