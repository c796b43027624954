import freemarker.template.Configuration;
import freemarker.template.Template;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;

/** Renders an invoice page with FreeMarker. The argument scales the work. */
public class FreemarkerBench {
  private static final String PAGE = """
      <#macro cell value wide=false><td<#if wide> colspan="2"</#if>>${value}</td></#macro>
      <#function price item><#return item.count * item.cents></#function>
      <#assign total = 0>
      <table><#list items as item>
        <tr class="${item?item_parity}"><@cell value=item.name?cap_first wide=(item.count > 5)/>
        <@cell value=price(item)?c/><#assign total += price(item)>
        <#list item.tags as tag><#if tag?starts_with("s")>${tag?upper_case}<#else>${tag}</#if><#sep>, </#list></tr>
      </#list></table>${total?c}
      """;

  public static void main(String[] args) throws Exception {
    int scale = args.length > 0 ? Integer.parseInt(args[0]) : 10;
    Random random = new Random(1);
    List<Map<String, Object>> items = new ArrayList<>();
    for (int i = 0; i < 100; i++)
      items.add(Map.of("name", "item <" + i + ">", "count", random.nextInt(9), "cents", random.nextInt(999),
          "tags", List.of("sale", "new", "size " + random.nextInt(5))));
    Configuration configuration = new Configuration(Configuration.VERSION_2_3_30);
    configuration.setLocale(Locale.ROOT);
    Template template = new Template("page.ftlh", PAGE, configuration);
    long sum = 0;
    for (int i = 0; i < scale; i++) {
      StringWriter page = new StringWriter();
      template.process(Map.of("items", items), page);
      sum += page.getBuffer().length();
    }
    System.out.println(sum);
  }
}
