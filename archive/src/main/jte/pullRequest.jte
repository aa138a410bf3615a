@import dev.postern.archive.console.view.Address
@import dev.postern.archive.console.view.Badge
@import dev.postern.archive.console.view.Format
@import dev.postern.protocol.archive.RunSummary
@param RunSummary run
@if(run.prUrl() != null)
  <a href="${Address.external(run.prUrl())}" rel="noreferrer">${Format.pullRequest(run.prUrl())}</a>
  @if(run.prState() != null)
    @template.badge(Badge.of(run.prState()))
  @endif
@endif
