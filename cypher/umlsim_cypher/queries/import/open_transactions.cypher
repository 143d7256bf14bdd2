// Those of others, except for the writers who wait for the lease's lock.
SHOW TRANSACTIONS YIELD transactionId, database, currentQuery, status
WHERE database <> 'system' AND NOT currentQuery CONTAINS 'SHOW TRANSACTIONS' AND NOT status STARTS WITH 'Blocked'
RETURN transactionId
