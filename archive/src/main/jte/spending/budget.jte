@import dev.postern.archive.console.view.Format
@import dev.postern.archive.console.view.SetupView
@import dev.postern.protocol.archive.ResourceSummary
@param ResourceSummary budget
!{double limit = budget.details().path("maxCostUsd").asDouble(); double spent = budget.details().path("spentUsd").asDouble(); double reserved = budget.details().path("reservedUsd").asDouble();}
<div class="row">
  <p class="lead">
    <b>${budget.key().name()}</b>
    <span class="muted">${Format.dollars(spent)} spent${reserved > 0 ? " and " + Format.dollars(reserved) + " reserved" : ""} of ${Format.dollars(limit)} each ${budget.details().path("period").asText().toLowerCase(java.util.Locale.ROOT)}</span>
  </p>
  <svg class="bar" aria-hidden="true">
    <rect class="${spent >= limit ? "bad" : spent >= 0.8 * limit ? "attention" : "ok"}" width="${Format.share(spent, limit)}" height="100%"></rect>
    <rect class="neutral" x="${Format.share(spent, limit)}" width="${Format.share(reserved, limit)}" height="100%"></rect>
  </svg>
  @if(!SetupView.isReady(budget) && !budget.message().isEmpty())
    <p class="prose">${Format.text(budget.message())}</p>
  @endif
</div>
