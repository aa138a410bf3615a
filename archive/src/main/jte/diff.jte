@import dev.postern.archive.console.view.DiffView
@import dev.postern.archive.console.view.Format
@import dev.postern.protocol.archive.DiffItem
@param DiffView diff
@for(DiffItem item : diff.items())
  @if(item instanceof DiffItem.Change change)
    <div class="change">
      <h3>${change.kept() ? "Kept, and not pushed" : "Pushed"}</h3>
      <p class="muted">${Format.count(change.files(), "file")} in ${Format.count(change.commits(), "commit")}, up to <code>${Format.commit(change.commit())}</code></p>
      <ul>
        @for(String subject : change.subjects())
          <li>${Format.text(subject)}</li>
        @endfor
      </ul>
    </div>
  @elseif(item instanceof DiffItem.File file)
    <details class="card file" open>
      <summary>
        <code>${DiffView.pathOf(file)}</code>
        <span class="muted">${file.note()}</span>
        @if(file.additions() + file.deletions() > 0)
          <span class="counts"><span class="plus">+${file.additions()}</span> <span class="minus">−${file.deletions()}</span></span>
        @endif
      </summary>
      @if(file.omission() != null)
        <p class="omitted">This file is not shown${file.patch().isEmpty() ? "" : " exactly"}, because ${file.omission()}.</p>
      @endif
      @if(!file.patch().isEmpty())
        <div class="patch">
          @for(DiffView.Line line : DiffView.linesOf(file))
            <div class="${line.css()}" data-before="${line.before()}" data-after="${line.after()}"><code>${line.text()}</code></div>
          @endfor
        </div>
      @endif
    </details>
  @endif
@endfor
@if(diff.window().remaining() > 0)
  <p class="more" hx-target="this" hx-swap="outerHTML">
    <%-- A large first file does not fit beside the line that describes the change. --%>
    <button hx-get="${diff.next().href()}" hx-trigger="${diff.items().stream().allMatch(DiffItem.Change.class::isInstance) ? "load, click" : "click"}">Show more files</button>
    <span>${Format.bytes(diff.window().remaining())} left</span>
  </p>
@endif
