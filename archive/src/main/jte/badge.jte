@import dev.postern.archive.console.view.Badge
@param Badge badge
<span class="badge ${badge.tone().css()}">${badge.label()}</span>
