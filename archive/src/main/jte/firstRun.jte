@param String namespace
<section class="card empty">
  <h2>Start a first run</h2>
  <p>A recipe says what the agent should do, and in which repository. Adapt the recipe and the Agent in <code>examples/bug-fixer.yaml</code>, and apply them.</p>
  <pre>kubectl -n ${namespace} apply -f bug-fixer.yaml
kubectl agent -n ${namespace} doctor
kubectl agent -n ${namespace} run bug-fixer -p ticket=ENG-2</pre>
  <p class="muted">The run will appear in the list by itself.</p>
</section>
