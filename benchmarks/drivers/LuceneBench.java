import java.util.Random;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.SerialMergeScheduler;
import org.apache.lucene.index.Term;
import org.apache.lucene.search.BooleanClause;
import org.apache.lucene.search.BooleanQuery;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.PhraseQuery;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.search.TermQuery;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.store.Directory;

/** Indexes generated text in memory with Lucene, and searches it. The argument scales the work. */
public class LuceneBench {
  private static String word(Random random) {
    return "w" + Integer.toString(random.nextInt(1 + random.nextInt(1 + random.nextInt(3000))), 26);
  }

  private static long indexAndSearch(Random random) throws Exception {
    Directory directory = new ByteBuffersDirectory();
    IndexWriterConfig config =
        new IndexWriterConfig(new StandardAnalyzer()).setMergeScheduler(new SerialMergeScheduler());
    try (IndexWriter writer = new IndexWriter(directory, config)) {
      for (int i = 0; i < 100; i++) {
        StringBuilder text = new StringBuilder();
        for (int k = 0; k < 60; k++) text.append(word(random)).append(' ');
        Document document = new Document();
        document.add(new TextField("body", text.toString(), Field.Store.YES));
        writer.addDocument(document);
      }
    }
    long sum = 0;
    try (DirectoryReader reader = DirectoryReader.open(directory)) {
      IndexSearcher searcher = new IndexSearcher(reader);
      for (int i = 0; i < 30; i++) {
        BooleanQuery query = new BooleanQuery.Builder()
            .add(new TermQuery(new Term("body", word(random))), BooleanClause.Occur.SHOULD)
            .add(new PhraseQuery(3, "body", word(random), word(random)), BooleanClause.Occur.SHOULD)
            .build();
        for (ScoreDoc hit : searcher.search(query, 10).scoreDocs) sum = 31 * sum + hit.doc;
      }
    }
    return sum;
  }

  public static void main(String[] args) throws Exception {
    int scale = args.length > 0 ? Integer.parseInt(args[0]) : 10;
    Random random = new Random(1);
    long sum = 0;
    for (int i = 0; i < scale; i++) sum += indexAndSearch(random);
    System.out.println(sum);
  }
}
