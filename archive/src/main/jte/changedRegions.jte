@import dev.postern.archive.console.view.LiveRegions
@param LiveRegions live
@param String known
@template.poller(live)
@for(String id : live.changedSince(known))
  <div id="${id}" hx-swap-oob="innerHTML">$unsafe{live.html().get(id)}</div>
@endfor
