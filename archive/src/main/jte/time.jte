@import dev.postern.archive.console.view.Format
@param String instant
<time datetime="${instant}" title="${Format.time(instant)}" data-relative>${Format.time(instant)}</time>
