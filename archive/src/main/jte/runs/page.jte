@import dev.postern.archive.console.view.Format
@import dev.postern.archive.console.view.Page
@import dev.postern.archive.console.view.RunListView
@import dev.postern.archive.console.view.SpendingView
@import java.util.List
@param Page page
@param RunListView view
@template.layout(page = page, content = @`
  <div class="heading">
    <h1>Runs</h1>
    <form class="filters" action="/runs" role="search">
      <input type="search" name="q" value="${view.address().get("q")}" placeholder="Search by task, repository, branch or reason" aria-label="Search">
      <select name="state" aria-label="State">
        <option value="">Any state</option>
        @for(String state : List.of("waiting", "running", "held", "succeeded", "failed", "deleted"))
          <option value="${state}" selected="${view.address().get("state").equals(state)}">${Format.sentence(state)}</option>
        @endfor
      </select>
      <select name="days" aria-label="Time">
        <option value="">Any time</option>
        @for(String days : List.of("1", "7", "30"))
          <option value="${days}" selected="${view.address().get("days").equals(days)}">Last ${days.equals("1") ? "24 hours" : days + " days"}</option>
        @endfor
      </select>
      @for(String name : RunListView.LINKED_FILTERS)
        @if(view.address().find(name).isPresent())
          <input type="hidden" name="${name}" value="${view.address().get(name)}">
        @endif
      @endfor
      <button>Filter</button>
    </form>
  </div>
  @if(view.isFiltered())
    <p class="chips">
      @for(String name : RunListView.LINKED_FILTERS)
        @if(view.address().find(name).isPresent())
          <a class="chip" href="${view.filteredBy(name, null)}" title="Remove this filter">${SpendingView.titleOf(name)}: ${Format.text(view.address().get(name))} ✕</a>
        @endif
      @endfor
      <a href="/runs">Show all runs</a>
    </p>
  @endif
  @template.region(page, "list")
`)
