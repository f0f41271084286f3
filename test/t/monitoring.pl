# A table that is read page by page, without the executor, still shows in the server's monitoring.
use v5.36;
use Test::More;

use Server;

my $server = Server->new->configure(
	"shared_preload_libraries = 'pg_stat_statements, auto_explain'",
	'pg_stat_statements.track = all',
	'auto_explain.log_min_duration = 0',
	'auto_explain.log_analyze = on',
	'auto_explain.log_nested_statements = on'
)->start;
$server->sql(<<~'SQL');
	CREATE EXTENSION subjgt;
	CREATE EXTENSION pg_stat_statements;
	CREATE TABLE ratings AS SELECT n % 100 AS item, n % 3 AS label FROM generate_series(1, 1234) AS n;
	SELECT FROM item_dists('ratings');
	SQL

is($server->sql("SELECT rows FROM pg_stat_statements WHERE query = 'SELECT * FROM public.ratings'"),
	1234, 'pg_stat_statements counts its rows');
like($server->log_text, qr/Seq Scan on ratings .*\(actual .* rows=1234(\.00)? loops=1\)/, 'and so does auto_explain');

done_testing;
