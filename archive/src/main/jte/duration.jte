@import dev.postern.archive.console.view.Format
@param String start
@param String end
@if(end == null)
  <span data-since="${start}"></span>
@else
  ${Format.duration(start, end)}
@endif
