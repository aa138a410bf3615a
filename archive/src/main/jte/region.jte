@import dev.postern.archive.console.view.Page
@param Page page
@param String id
<%-- The region's own template has escaped its text. --%>
<div id="${id}" class="region">$unsafe{page.live().html().get(id)}</div>
