// Squaring ties each child to its parent, so that swapped ends change the sum too.
MATCH (a)-[r:IS_A {taxonomy: $taxonomy}]->(b) USING SCAN r:IS_A
WHERE a:UmlsimConcept AND a.load = $load
WITH (a.number * 2654435761 + coalesce(b.number, 1) * 40503 + 12345) % 2147483647 AS mixed
RETURN count(*) + '/' + sum(mixed * mixed % 2147483647) AS checksum
