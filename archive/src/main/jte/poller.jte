@import dev.postern.archive.console.view.LiveRegions
@param LiveRegions live
@if(live.seconds() > 0)
  <div hidden hx-get="${live.pollAddress()}" hx-trigger="every ${live.seconds()}s" hx-swap="outerHTML"></div>
@endif
