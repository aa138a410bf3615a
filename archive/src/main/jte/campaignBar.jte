@import dev.postern.archive.console.view.Badge
@import dev.postern.archive.console.view.CampaignView
@import dev.postern.archive.console.view.Format
@param CampaignView view
<svg class="bar" aria-hidden="true">
  @for(CampaignView.Segment segment : view.segments())
    <rect class="${Badge.of(segment.state()).tone().css()}" x="${Format.share(segment.before(), view.repos().size())}" width="${Format.share(segment.count(), view.repos().size())}" height="100%"></rect>
  @endfor
</svg>
