@import dev.postern.archive.console.view.Format
@import dev.postern.crds.agent.AgentStatus
@import java.util.List
@param List<AgentStatus.Host> hosts
@param String verb
@param String tone
@for(AgentStatus.Host host : hosts)
  <li><span class="mark ${tone}">${Format.text(host.host())}</span> <span class="muted">${verb} ${Format.count(host.count(), "time")}</span></li>
@endfor
