CREATE VECTOR INDEX $index IF NOT EXISTS FOR (e:$label) ON e.vector
OPTIONS {indexConfig: {
  `vector.dimensions`: $dimensions, `vector.similarity_function`: 'cosine', `vector.quantization.enabled`: false
}}
