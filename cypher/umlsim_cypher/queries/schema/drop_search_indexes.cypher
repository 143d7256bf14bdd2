DROP INDEX umlsim_concept_id IF EXISTS;
DROP INDEX umlsim_concept_name IF EXISTS;
DROP INDEX concept_terms IF EXISTS;
